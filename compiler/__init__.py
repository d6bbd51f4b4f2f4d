"""Pure reading of what people type: canonical answers, issues, holds and questions."""
