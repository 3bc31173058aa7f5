"""$MODE is gevent or eventlet. With $PATCH, it replaces the standard library's functions."""

import os

MODE = os.environ["MODE"]
if "PATCH" in os.environ:
    if MODE == "gevent":
        import gevent.monkey

        gevent.monkey.patch_all()
    else:
        import eventlet

        eventlet.monkey_patch()

import flask  # noqa: E402
import flask_socketio  # noqa: E402

app = flask.Flask(__name__)
socketio = flask_socketio.SocketIO(app, async_mode=MODE)
socketio.sleep(0.01)


@socketio.on("start")
def start(ms):
    def wait():
        socketio.sleep(5)
        socketio.server.eio.create_event().wait(ms / 1000 - 5)
        socketio.emit("done")

    socketio.start_background_task(wait)


if __name__ == "__main__":
    socketio.run(app, "127.0.0.1", int(os.environ["PORT"]))
