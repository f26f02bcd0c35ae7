def why_nothing(*_):
    return []
