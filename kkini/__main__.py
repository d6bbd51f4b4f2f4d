from kkini.cli import app

if __name__ == "__main__":
    app()
