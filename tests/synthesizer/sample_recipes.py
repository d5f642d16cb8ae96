from showonce.recipes.recipe import Recipe

NUMBER = {"type": "number", "example": "19.50"}


def taught(recipe_name, example, record=None, **params):
    steps = [{"click": {"link": f"{{{record}}}"}}] if record else []
    steps.append({"click": {"button": "Save"}, "commit": True})
    fields = {"name": recipe_name, "examples": [example], "params": params, "steps": steps}
    return Recipe.model_validate({"format": 1, "site": "http://example.com", **fields})


LIBRARY = [
    taught(
        "change-price",
        "Change the price of {product} to {price}",
        "product",
        product={"example": "Blue Kettle"},
        price=NUMBER,
    ),
    taught(
        "add-product",
        'Add a product called "{name}".',
        name={"example": "Teapot"},
        price={**NUMBER, "default": "19.50"},
        category={"type": "choice", "choices": ["Kitchen", "Garden"], "others": True, "default": "Kitchen"},
    ),
    taught("delete-product", "Delete {product}", "product", product={}),
    taught("delete-user", "Delete the user {user}", "user", user={}),
    taught("rename", "Rename {old} to {new}", "old", old={}, new={}),
    taught("book", "Book {room} on {day:%d/%m/%Y}", room={}, day={"type": "date"}),
    taught("stock", "{item} has {count} left", item={}, count=NUMBER),
    taught("comment", "Comment on ticket {id}: {text}", id=NUMBER, text={"example": "We will look into it."}),
    taught("add-user", "Create the user {user}", user={}, password={"type": "secret"}),
    taught("lock", "Lock {user}'s account", user={}, reason={}),
    taught(
        "tag",
        "Tag {page} with {tags}",
        page={},
        tags={"type": "list"},
        pinned={"type": "boolean", "default": "no"},
    ),
    taught("kakaku", "{item}の価格を{price}に変更", item={}, price=NUMBER),
]
