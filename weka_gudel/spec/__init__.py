"""What was asked, as typed values, and the command lines that repeat it."""
