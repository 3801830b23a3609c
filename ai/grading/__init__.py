"""`pentacade grade`: a rubric's tasks, played as benches by a class's submissions, and turned into marks."""
