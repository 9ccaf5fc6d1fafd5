"""What a Hugging Face Space runs. `orbench app` does the same."""

from orbench.ui.app import build_app, launch

demo = build_app()

if __name__ == "__main__":
    launch(demo)
