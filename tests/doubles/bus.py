from picoline.core.errors import ServiceError


class RecordingBus:
    def __init__(self):
        self.published = []
        self.announced = []
        self.down = False

    def publish(self, job):
        self._send(self.published, job)

    def announce(self, event, body):
        self._send(self.announced, (event, body))

    def _send(self, sent, message):
        if self.down:
            raise ServiceError("The bus is down.")
        sent.append(message)
