"""What can be trained. Only this folder knows one library's learners from another's."""
