"""The ways to turn members' outputs into one prediction: a vote, the stack, or a user's own."""
