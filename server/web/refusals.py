"""Turns every error into JSON for a program, or into a page for a person."""

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from games.errors import InputError
from server.errors import status_of

_MESSAGES = {
    404: "there is nothing at this address",
    405: "this address does not take that method",
    500: "the server failed; its terminal has the details",
}


def install(app: Flask) -> None:
    @app.errorhandler(InputError)
    def refuse_input(error: InputError) -> Response:
        return _refusal(status_of(error), str(error))

    @app.errorhandler(RequestEntityTooLarge)
    def refuse_size(_: RequestEntityTooLarge) -> Response:
        return _refusal(413, f"the request is larger than the limit of {request.max_content_length:,} bytes")

    @app.errorhandler(HTTPException)
    def refuse_request(error: HTTPException) -> Response:
        status = error.code or 500
        response = _refusal(status, _MESSAGES.get(status) or str(error.description))
        response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
        return response


def _refusal(status: int, message: str) -> Response:
    if request.path.startswith(("/api/", "/app/")) or request.method not in ("GET", "HEAD"):
        return make_response(jsonify(error=message), status)
    sentence = f"{message[:1].upper()}{message[1:]}."
    return make_response(render_template("error.html", status=status, message=sentence), status)
