"""The commands of `pentacade` other than `serve`. Each imports its heavy parts only when it runs."""
