"""Links to boards: one file or folder a kind, and what families of them share."""
