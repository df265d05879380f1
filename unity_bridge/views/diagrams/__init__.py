"""What to draw, in terms that no system owns. One module a system fills it in, with two functions:

diagram(model) -> Diagram
record(replay, model, scenario, options)    runs the model, and adds what happened to the replay
"""
