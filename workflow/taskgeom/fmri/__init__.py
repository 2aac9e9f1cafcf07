"""Study 2, BOLD: from images to event patterns to their geometry."""
