"""What a cartoon of painted layers needs: their blending, their alternatives, and their export."""
