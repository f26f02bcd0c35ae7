"""A local web page for writing a query by pointing at values.

The browser keeps the query and what was clicked, and sends them with each request. `server` guards the
requests, and `session` answers them: from `offers`, from `teaching` (which calls `learn`), from `trying`
(which calls `mend`) and from `editing`. The scripts build on those of the viewer, and start in studio.js.
"""
