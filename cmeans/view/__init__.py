"""From histories to what is shown: figures, captions, the worksheet and exports."""
