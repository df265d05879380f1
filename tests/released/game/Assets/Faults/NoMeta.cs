class NoMeta {}
