"""The Gradio app: one file per tab, and the parts that the tabs share."""
