"""Orders arrive by mail. By a manual, the agent accepts each, or refuses it and requests what is short."""

from collections.abc import Sequence
from dataclasses import dataclass
from email.message import EmailMessage
from functools import partial
from pathlib import Path

from showonce.app import Showonce
from showonce.app.demo.shop import Shop
from showonce.app.demo.site import serve
from showonce.app.demo.supplies import Supplies

from ..servers import ImapServer
from ..setting import check, newest_run, play, scratch_home, showonce_serve
from .teaching import teach_all

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Order:
    name: str
    text: str
    short: dict[str, int]

    def as_mail(self) -> EmailMessage:
        mail = EmailMessage()
        mail["Authentication-Results"] = f"{ImapServer.checker}; dmarc=pass header.from=example.com"
        mail["From"], mail["To"] = "buyer@example.com", "orders@example.com"
        mail["Subject"] = f"Order {self.name}"
        mail.set_content(self.text)
        return mail


ORDERS = (
    Order("A-103", "Hello, please send us 12 of your Tool Rack by the end of the month.", {}),
    Order(
        "A-104", "Good morning. We would like to order the Garden Cart, 10 units.", {"Handle": 3, "Wheel": 6}
    ),
)


async def main(orders: Sequence[Order] = ORDERS) -> bool:
    with scratch_home() as home, ImapServer() as imap:
        supplies = Supplies(shop := Shop(home / "shop.db"))
        with serve(shop, supplies) as shop_url, serve(shop) as supplier_url:
            await teach_all(shop_url, f"{supplier_url}/supplier")
            async with Showonce(progress=partial(print, flush=True)) as showonce:
                showonce.workflows.add("read-order", (HERE / "workflow.py").read_text(encoding="utf-8"))
                showonce.workflows.watch_mail(
                    "read-order",
                    imap.url,
                    imap.password,
                    senders=["buyer@example.com"],
                    checked_by=imap.checker,
                    every=1,
                )
                with showonce_serve() as (_, server):
                    checks = []
                    for count, order in enumerate(orders, 1):
                        print(f'\nA mail arrives: "{order.text}"', flush=True)
                        imap.deliver(order.as_mail())
                        read = await newest_run(showonce, "read-order", count, server)
                        checks.append(check(f"read: {read.outputs or read.message}", read.status == "done"))
                        if checks[-1]:
                            checks += await take_in(showonce, supplies, order, read.outputs)
    return all(checks)


async def take_in(showonce: Showonce, supplies: Supplies, order: Order, as_read: object) -> list[bool]:
    orders, earlier = supplies.orders(), len(supplies.requests())
    manual = (HERE / "manual.md").read_text(encoding="utf-8")
    result = await showonce.agent("Process this order.", manual=manual, input=as_read, yes=True)
    decision, requested = "refused" if order.short else "accepted", sorted(supplies.requests()[earlier:])
    took = f"{result.seconds:.0f} s, {result.model_calls} model calls"
    return [
        check(f"{result.status}: {result.message} ({took})", result.status == "done"),
        check(
            f"the shop has {order.name} as {supplies.orders()[order.name]}",
            supplies.orders() == orders | {order.name: decision},
        ),
        check(f"the shop has these new requests: {requested}", requested == sorted(order.short.items())),
    ]


if __name__ == "__main__":
    play(main)
