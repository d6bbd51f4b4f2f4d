"""Files that people and the bot have sent, by file id."""

import mimetypes
from dataclasses import dataclass, field

from fakes.telegram.errors import ApiError, bad_request
from fakes.telegram.wire import Json, Upload

MEGABYTE = 1024 * 1024
DOWNLOAD_BYTES = 20 * MEGABYTE
UPLOAD_BYTES = 50 * MEGABYTE
PHOTO_BYTES = 10 * MEGABYTE

# Fields that the Bot API requires. Nothing is decoded, so their values are made up.
_SIZE = {"width": 1280, "height": 960}
_REQUIRED: dict[str, Json] = {
    "photo": _SIZE,
    "video": {**_SIZE, "duration": 3},
    "voice": {"duration": 3},
    "sticker": {**_SIZE, "type": "regular", "is_animated": False, "is_video": False},
}


@dataclass(frozen=True)
class File:
    id: str
    kind: str
    name: str
    data: bytes = field(repr=False)

    def identity(self) -> Json:
        return {"file_id": self.id, "file_unique_id": f"u-{self.id}", "file_size": len(self.data)}

    def to_json(self) -> Json | list[Json]:
        described = self.identity() | _REQUIRED.get(self.kind, {})
        if self.kind == "document":
            mime_type = mimetypes.guess_type(self.name)[0] or "application/octet-stream"
            described |= {"file_name": self.name, "mime_type": mime_type}
        return [described] if self.kind == "photo" else described


class Files:
    def __init__(self) -> None:
        self._by_id: dict[str, File] = {}

    def add(self, kind: str, name: str, data: bytes) -> File:
        file = File(f"{kind}-{len(self._by_id) + 1}", kind, name, data)
        self._by_id[file.id] = file
        return file

    def resolve(self, kind: str, reference: str | Upload | None, params: Json) -> File:
        """The file that the bot means by an upload, an `attach://` name or a file id."""
        if isinstance(reference, str) and reference.startswith("attach://"):
            reference = params.get(reference.removeprefix("attach://"))
        if reference is None:
            raise bad_request(f"there is no {kind} in the request")
        if isinstance(reference, Upload):
            return self._upload(kind, reference)
        if (file := self._by_id.get(reference)) is None:
            raise bad_request("wrong file identifier/HTTP URL specified")
        if file.kind != kind:
            raise bad_request(f"can't use file of type {file.kind.title()} as {kind.title()}")
        return file

    def locate(self, file_id: str) -> Json:
        if (file := self._by_id.get(file_id)) is None:
            raise bad_request("invalid file_id")
        if len(file.data) > DOWNLOAD_BYTES:
            raise bad_request("file is too big")
        return file.identity() | {"file_path": f"{file.kind}s/{file.id}"}

    def download(self, path: str) -> bytes:
        file = self._by_id.get(path.rpartition("/")[2])
        if file is None or len(file.data) > DOWNLOAD_BYTES:
            raise ApiError(404, "Not Found")
        return file.data

    def _upload(self, kind: str, upload: Upload) -> File:
        if not upload.data:
            raise bad_request("file must be non-empty")
        if len(upload.data) > UPLOAD_BYTES:
            raise ApiError(413, "Request Entity Too Large")
        if kind == "photo" and len(upload.data) > PHOTO_BYTES:
            raise bad_request(f"file of size {len(upload.data)} bytes is too big for a photo")
        return self.add(kind, upload.name, upload.data)
