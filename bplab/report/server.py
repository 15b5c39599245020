"""An extension of Jupyter's server, through which the export buttons can speak.

Jupyter's own address for exports can only send a file or "500: Internal Server Error". For our
three formats this one takes its place, and answers with a page when there is something to say.
"""

from html import escape
from pathlib import Path
from typing import Any

from anyio.to_thread import run_sync
from jupyter_core.utils import ensure_async
from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import JupyterHandler, path_regex
from jupyter_server.utils import url_escape, url_path_join
from tornado import web

from bplab.errors import WorkbookError
from bplab.language import language_of, speaking, tr
from bplab.report.export import export
from bplab.report.exporters import MEDIA_TYPES

PAGE = """<!DOCTYPE html>
<meta charset="utf-8">
<title>{title}</title>
{head}
<style>
body {{ max-width: 46rem; margin: 3rem auto; padding: 0 1rem; font: 16px/1.5 sans-serif; }}
p {{ white-space: pre-wrap; overflow-wrap: anywhere; }}
</style>
<h1>{title}</h1>
{body}
"""


class ExportHandler(JupyterHandler):
    auth_resource = "nbconvert"

    @web.authenticated
    @authorized
    async def get(self, to: str, path: str) -> None:
        self.check_xsrf_cookie()
        self.set_header("Cache-Control", "no-store")
        model = await ensure_async(self.contents_manager.get(path, type="notebook"))
        with speaking(language_of(model["content"])):
            await self._export(model, to)

    async def _export(self, model: dict[str, Any], to: str) -> None:
        root = Path(self.contents_manager.root_dir)
        try:
            report, saved = await run_sync(export, model["content"], root / model["path"], [to])
        except (WorkbookError, OSError) as error:
            self.set_status(422)
            self._page(tr("The report could not be made"), str(error).splitlines())
            return
        [file] = saved.files
        if saved.notes:
            place = url_escape(file.relative_to(root).as_posix())
            address = url_path_join(self.base_url, "files", place) + "?download=1"
            self._page(tr("The report is ready, with notes"), saved.lines(), address)
        else:
            self.set_attachment_header(file.name)
            self.set_header("Content-Type", MEDIA_TYPES[to])
            self.finish(report.formats[to])

    def _page(self, title: str, lines: list[str], download: str = "") -> None:
        head, paragraphs = "", [escape(line) for line in lines]
        if download:
            head = f'<meta http-equiv="refresh" content="0; url={escape(download)}">'
            paragraphs.append(f'<a href="{escape(download)}">{escape(tr("Download it again"))}</a>')
        body = "\n".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        self.finish(PAGE.format(title=escape(title), head=head, body=body))


def _load_jupyter_server_extension(server: Any) -> None:
    address = f"nbconvert/report_(?P<to>{'|'.join(MEDIA_TYPES)}){path_regex}"
    server.web_app.add_handlers(".*$", [(url_path_join(server.base_url, address), ExportHandler)])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
