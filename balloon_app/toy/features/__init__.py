"""One folder for each feature of the toy, with its rules, tools, scenes, panels and drawing."""
