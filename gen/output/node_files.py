"""A pool's node files, in each format that `node-files` prints."""

import io
import json
from collections.abc import Sequence

from gen.files.yaml import write_document
from gen.kube.manifest import NodeFile


def cloud_config(files: Sequence[NodeFile]) -> str:
    entries = [
        {"path": file.path, "owner": "root:root", "permissions": f"{file.mode:04o}", "content": file.text}
        for file in files
    ]
    return "#cloud-config\n" + write_document({"write_files": entries})


def ignition(files: Sequence[NodeFile]) -> str:
    """Every Ignition 2 reads version 3.0.0. Without `overwrite`, a file that exists fails the boot."""
    from urllib.parse import quote  # only this format needs it

    entries = [
        {
            "path": file.path,
            "mode": file.mode,
            "overwrite": True,
            "contents": {"source": f"data:,{quote(file.text, safe='')}"},
        }
        for file in files
    ]
    return json.dumps({"ignition": {"version": "3.0.0"}, "storage": {"files": entries}}, indent=2) + "\n"


def tar_archive(files: Sequence[NodeFile]) -> bytes:
    """It holds no folders: unpacking one at / would reset the mode of /etc."""
    import tarfile  # only this format needs it

    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.PAX_FORMAT) as archive:
        for file in files:
            content = file.text.encode()
            entry = tarfile.TarInfo(file.path.lstrip("/"))
            entry.size, entry.mode, entry.uname, entry.gname = len(content), file.mode, "root", "root"
            # A fixed time keeps the bytes the same. GNU tar warns about zero.
            entry.mtime = 946684800
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()
