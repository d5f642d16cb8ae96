"""A shop whose form for a product can change in the ways that real ones do."""

from support.scrap_site import field, form, hidden, html, redirect, table
from support.teaching import follow, save, type_into

NAMES = {"11": "Blue Kettle", "12": "Desk Lamp", "13": "Red Mug", "14": "Stapler"}


class Shop:
    def __init__(self, site):
        self.site, self.names = site, dict(NAMES)
        self.products = {id: {"price": "5", "note": f"old {id}"} for id in NAMES}
        self.fields = self.usual_fields
        self.buttons, self.action, self.script = "<button>Save</button>", "/save", ""
        self.demands = None  # a field without which the server refuses
        site.route("/", lambda _: self.listing())
        site.route("/edit", self.editor)
        site.route("/save", self.store)

    def listing(self):
        rows = [[f"<a href=/edit?id={id}>{name}</a>", f"SKU-{id}0"] for id, name in self.names.items()]
        return table(["Product", "Code"], rows)

    def usual_fields(self, product):
        return field("Price", f"value={product['price']}") + field("Note", f"value='{product['note']}'")

    def editor(self, request, error=""):
        id = request.fields["id"]
        inner = hidden("id", id) + self.fields(self.products[id] | request.fields)
        return f"<h1>{self.names[id]}</h1>{error}{form(inner, self.buttons, self.action)}{self.script}"

    def store(self, request):
        if self.demands and not request.fields.get(self.demands):
            return html(self.editor(request, '<p role="alert" class="error">A field is missing.</p>'), 422)
        self.products[request.fields["id"]] |= request.fields
        self.site.saved.append(request.fields)
        return redirect("/saved")

    def add_field(self, label, attributes=""):
        before = self.fields
        self.fields = lambda product: before(product) + field(label, attributes)

    def ask_in_a_dialog(self, only_for=""):
        self.script = f"""<dialog id=sure><p>Tell the customers?</p>
          <button type=button onclick="document.forms[0].submit()">Tell them</button>
          <button type=button onclick="sure.close()">Cancel</button></dialog><script>
          if (document.querySelector('h1').textContent.includes('{only_for}'))
            document.forms[0].onsubmit = (event) => {{ event.preventDefault(); sure.showModal() }}</script>"""

    def ask_on_a_page(self):
        def ask_first(request):
            if "sure" in request.fields:
                return self.store(request)
            again = "".join(hidden(name, text) for name, text in request.fields.items()) + hidden("sure", 1)
            return "<h1>Review</h1><p>Please look it over.</p>" + form(again, "<button>Confirm</button>")

        self.site.route("/save", ask_first)


def change_price(product, price, *more):
    """`more` are further fields, each as its selector and its text."""

    async def script(page):
        await follow(page, product)
        for selector, text in (("#price", price), *more):
            await type_into(page, selector, text)
        await save(page)

    return script
