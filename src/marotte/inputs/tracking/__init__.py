"""What all face trackers share: their settings, neutral face and smoothing."""
