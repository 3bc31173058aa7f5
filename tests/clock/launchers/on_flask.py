"""Knows nothing of its server, which may have replaced its threads with greenlets."""

import threading
import time

import flask

app = flask.Flask(__name__)
done = threading.Event()
time.sleep(0.01)


@app.get("/start/<int:ms>")
def start(ms):
    def wait():
        time.sleep(5)
        threading.Event().wait(5)
        threading.Timer(ms / 1000 - 10, done.set).start()

    threading.Thread(target=wait).start()
    return {}


@app.get("/block/<int:ms>")
def block(ms):
    response = flask.jsonify({})
    response.call_on_close(lambda: time.sleep(ms / 1000))
    return response


@app.get("/done")
def is_done():
    return {"done": done.is_set()}
