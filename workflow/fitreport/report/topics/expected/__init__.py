"""What is expected of a batch whose outcomes are not all in, and how an earlier expectation turned out."""
