"""What all figures share: the canvas, marks, ticks and the placing of labels."""
