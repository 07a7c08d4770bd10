"""Serves a folder of wheels as a simple index on loopback. Usage: index.py FOLDER PORT-FILE FEATURE...

The features are json (PEP 691), metadata (PEP 658), ranges, and broken. NAME.whl.yanked yanks a wheel.
Each answer is logged to standard error as PATH STATUS BYTES.
"""

import html
import http.server
import json
import pathlib
import re
import sys
import urllib.parse
import zipfile

folder, features = pathlib.Path(sys.argv[1]), sys.argv[3:]


def metadata(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return archive.read(next(name for name in archive.namelist() if name.endswith(".dist-info/METADATA")))


def entry(wheel):
    python = re.search(rb"^Requires-Python: (.*)", metadata(wheel), re.M)
    return {
        "filename": wheel.name,
        "url": f"../../files/{urllib.parse.quote(wheel.name)}#sha256=0",
        "requires-python": python and python[1].decode(),
        "yanked": wheel.with_suffix(".whl.yanked").exists(),
        "core-metadata": "metadata" in features,
    }


def anchor(file):
    given = {key: "true" if value is True else value for key, value in list(file.items())[2:] if value}
    attributes = "".join(f' data-{key}="{html.escape(value)}"' for key, value in given.items())
    return f'<a href="{file["url"].partition("#")[0]}"{attributes}>{file["filename"]}</a><br>\n'


class Index(http.server.BaseHTTPRequestHandler):
    def answer(self, status, body=b"", **headers):
        print(self.path, status, len(body), file=sys.stderr, flush=True)
        self.send_response_only(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def page(self, project):
        files = [entry(wheel) for wheel in folder.glob(project.replace("-", "_") + "-*.whl")]
        if not files:
            self.answer(404)
        elif "json" in features and "json" in self.headers["Accept"]:
            page = {"meta": {"api-version": "1.0"}, "name": project, "files": files}
            self.answer(200, json.dumps(page).encode(), Content_Type="application/vnd.pypi.simple.v1+json")
        else:
            self.answer(200, ("<!DOCTYPE html>\n" + "".join(map(anchor, files))).encode(), Content_Type="text/html")

    def do_GET(self):
        _, kind, name, *_ = urllib.parse.unquote(self.path).split("/")
        wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        if "broken" in features:
            self.answer(503)
        elif kind == "moved":
            self.answer(301, Location=f"/simple/{name}/")
        elif kind == "simple":
            self.page(name)
        elif name.endswith(".metadata"):
            self.answer(200, metadata(folder / name[: -len(".metadata")]))
        elif wanted and "ranges" in features:
            whole, first = (folder / name).read_bytes(), int(wanted[1])
            part = whole[first : int(wanted[2]) + 1]
            self.answer(206, part, Content_Range=f"bytes {first}-{first + len(part) - 1}/{len(whole)}")
        else:
            self.answer(200, (folder / name).read_bytes())


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Index)
pathlib.Path(sys.argv[2]).write_text(f"{server.server_port}\n")
server.serve_forever()
