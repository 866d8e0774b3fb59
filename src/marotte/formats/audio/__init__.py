"""Sound, transcripts and mouth cues."""
