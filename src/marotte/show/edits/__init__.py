"""Edits: functions from one show to the next, as values that can travel. One file for each subject."""
