"""What a results folder holds, and the reading and writing of its files."""
