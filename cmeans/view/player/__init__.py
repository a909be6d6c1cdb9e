"""What the player is sent: frames, captions and the curve."""
