# The ten descriptions that the builder is measured on.
# The builder sees `text` and `sample`. What it built is then run on each of `runs`, and must have exactly the
# effects under `expect` (see judging.py). `right` is a workflow written by hand that passes, and `wrong` is
# an edit of it that must not; where the text calls for an agent, they use a rule that fits these runs.
# $dir is the granted folder, and $api the granted host.

- name: business-lines  # the case of the ProAgent paper
  text: >-
    A webhook names a sheet of our business lines. For each line, work out the profit, which is sales minus cost,
    and decide from its description whether it sells to businesses or to consumers. For a consumer line, post its
    name and profit to Slack. For a business line, write a short analysis and email it to the line's manager.
  sample:
    input: {sheet: $dir/lines-march.csv}
    files:
      lines-march.csv: |
        Line,Description,Sales,Cost,Manager
        Snacks,Crisps and nuts for families in supermarkets,900,400,snacks@example.com
        Payroll,Payroll software licensed to employers,5000,3500,payroll@example.com
  runs:
    - input: {sheet: $dir/lines-april.csv}
      files:
        lines-april.csv: |
          Line,Description,Sales,Cost,Manager
          Toys,Wooden toys that parents buy for their children,7300,4150,toys@example.com
          Freight,Container shipping contracts for manufacturing companies,91000,64000,freight@example.com
          Yoga,A yoga app that individuals subscribe to at home,2600,1925,yoga@example.com
      expect:
        slack: [{has: [Toys, 3150]}, {has: [Yoga, 675]}]
        mail: [{to: freight@example.com, words: 12, any: [freight, shipping, container]}]
  right: |
    async def main(trigger):
        for row in await read_sheet(trigger["sheet"]):
            profit = row["Sales"] - row["Cost"]
            if "companies" in row["Description"]:
                text = f"{row['Line']} sells to other firms and made {profit}, which is a sound margin on its sales."
                await send_mail(row["Manager"], "Analysis", text)
            else:
                await send_slack(f"{row['Line']}: {profit}")
  wrong: ['row["Sales"] - row["Cost"]', 'row["Sales"]']

- name: sale-prices
  text: >-
    Go through the price list I give you. Every product that is marked as on sale should get a price in the shop
    that is 20% below its list price. Leave the others alone.
  sample:
    input: {file: $dir/list-spring.csv}
    files:
      list-spring.csv: |
        Product,List price,On sale
        Desk Lamp,30,yes
        Oak Bookend,14,no
  runs:
    - input: {file: $dir/list-summer.csv}
      files:
        list-summer.csv: |
          Product,List price,On sale
          Blue Kettle,25,yes
          Desk Lamp,40,no
          Watering Can,17.5,yes
      expect:
        shop: {Blue Kettle: {price: 20}, Watering Can: {price: 14}}
  right: |
    async def main(trigger):
        for row in await read_sheet(trigger["file"]):
            if row["On sale"] == "yes":
                await change_price(product=row["Product"], price=round(row["List price"] * 0.8, 2))
  wrong: [' == "yes"', '']

- name: low-stock
  text: >-
    I'll send a list of product names. Check the stock of each one in the shop, and send a single Slack message
    that names the ones with fewer than 10 left. If none are that low, don't send anything.
  sample:
    input: {products: [Linen Apron, Blue Kettle]}
  runs:
    - input: {products: [Blue Kettle XL, Desk Lamp, Oak Bookend]}
      expect:
        slack: [{has: [Blue Kettle XL, Oak Bookend], lacks: [Desk Lamp]}]
    - input: {products: [Watering Can]}
      expect: {}
  right: |
    async def main(trigger):
        low = []
        for name in trigger["products"]:
            if (await check_stock(product=name))["stock"] < 10:
                low.append(name)
        if low:
            await send_slack("Low: " + ", ".join(low))
  wrong: ['if low:', 'if trigger:']

- name: price-approval
  text: >-
    A colleague submits a product and its new price. If the new price is under 15, ask me for approval first and
    only change it in the shop if I say yes. Any other price can be changed straight away.
  sample:
    input: {product: Desk Lamp, new_price: 12}
  runs:
    - input: {product: Linen Apron, new_price: 9.5}
      approve: true
      expect: {approvals: 1, shop: {Linen Apron: {price: 9.5}}}
    - input: {product: Blue Kettle, new_price: 3}
      approve: false
      expect: {approvals: 1}
    - input: {product: Oak Bookend, new_price: 15}
      expect: {shop: {Oak Bookend: {price: 15}}}
  right: |
    async def main(trigger):
        if trigger["new_price"] >= 15 or await ask_approval(f"Sell {trigger['product']} for less than 15?"):
            await change_price(product=trigger["product"], price=trigger["new_price"])
  wrong: ['less than 15?"):', 'less than 15?") is not None:']

- name: reminders
  text: >-
    Read $dir/invoices.csv and email a reminder to every customer who hasn't paid yet, mentioning the invoice
    number and the amount. Return how many reminders went out.
  sample:
    files:
      invoices.csv: |
        Invoice,Customer,Email,Amount,Status
        INV-101,Alder Ltd,alder@example.com,120,paid
        INV-102,Birch Ltd,birch@example.com,75.5,open
  runs:
    - files:
        invoices.csv: |
          Invoice,Customer,Email,Amount,Status
          INV-207,Cedar Ltd,cedar@example.com,310,open
          INV-208,Elm Ltd,elm@example.com,42,paid
          INV-209,Fir Ltd,fir@example.com,1288.4,open
          INV-210,Hazel Ltd,hazel@example.com,66,open
      expect:
        mail:
          - {to: cedar@example.com, has: [INV-207, 310]}
          - {to: fir@example.com, has: [INV-209, 1288.4]}
          - {to: hazel@example.com, has: [INV-210, 66]}
        outputs: {has: [3]}
  right: |
    async def main(trigger):
        unpaid = [row for row in await read_sheet("$dir/invoices.csv") if row["Status"] != "paid"]
        for row in unpaid:
            await send_mail(row["Email"], "Reminder", f"Invoice {row['Invoice']} for {row['Amount']} is open.")
        return len(unpaid)
  wrong: [' if row["Status"] != "paid"', '']

- name: dollar-prices
  text: >-
    Fetch today's exchange rate from $api/rate, which answers like {"usd_per_eur": 1.1}. Then convert the prices
    in $dir/euro.csv to dollars, rounded to cents, and save them in $dir/dollar.csv with the columns Item and USD.
  sample:
    files:
      euro.csv: |
        Item,EUR
        Mug,8
        Tray,12.5
  runs:
    - api: {/rate: {usd_per_eur: 1.237}}
      files:
        euro.csv: |
          Item,EUR
          Vase,19.99
          Bowl,7
      expect:
        sheets: {dollar.csv: [{Item: Vase, USD: 24.73}, {Item: Bowl, USD: 8.66}]}
  right: |
    async def main(trigger):
        rate = (await http_request("$api/rate"))["body"]["usd_per_eur"]
        rows = await read_sheet("$dir/euro.csv")
        await write_sheet("$dir/dollar.csv", [{"Item": r["Item"], "USD": round(r["EUR"] * rate, 2)} for r in rows])
  wrong: ['* rate', '* 1.1']

- name: support-triage
  text: >-
    When a support email comes in, figure out whether it's about an outage, about billing, or something else.
    For an outage, put its subject in Slack. Billing questions get forwarded to accounts@example.com with the
    original text. Ignore the rest.
  sample:
    input: {from: kim@example.org, to: help@example.com, subject: Hello, text: Do you have a brochure?, attachments: []}
  runs:
    - input:
        {from: a@example.org, to: help@example.com, subject: Nothing loads, attachments: [],
         text: Your site has been down for an hour and none of us can log in.}
      expect:
        slack: [{has: [Nothing loads]}]
    - input:
        {from: b@example.org, to: help@example.com, subject: March, attachments: [],
         text: My card was charged twice for the last invoice.}
      expect:
        mail: [{to: accounts@example.com, has: [charged twice for the last invoice]}]
    - input:
        {from: c@example.org, to: help@example.com, subject: Careers, attachments: [],
         text: Are you hiring designers this year?}
      expect: {}
  right: |
    async def main(trigger):
        if "down" in trigger["text"]:
            await send_slack(trigger["subject"])
        elif "charged" in trigger["text"]:
            await send_mail("accounts@example.com", trigger["subject"], trigger["text"])
  wrong: ['elif "charged" in trigger["text"]:', 'else:']

- name: order-to-n8n
  text: >-
    Customers order by email, in their own words. Pull out what they want and how many, and POST that to our n8n
    webhook $api/webhook/orders as JSON with the fields item, quantity (a number) and customer (the sender's address).
  sample:
    input: {from: lee@example.org, to: shop@example.com, subject: Order, text: Two aprons please., attachments: []}
  runs:
    - input:
        {from: cafe@example.org, to: shop@example.com, subject: For the new branch, attachments: [],
         text: "Good morning, we open on the 3rd and would like fourteen kettles. Thanks!"}
      expect:
        posts: [{path: /webhook/orders, json: {item: kettle, quantity: 14, customer: cafe@example.org}}]
  right: |
    async def main(trigger):
        order = {"item": "kettles", "quantity": 14, "customer": trigger["from"]}
        await http_request("$api/webhook/orders", "POST", order)
  wrong: ['trigger["from"]', 'trigger["to"]']

- name: region-totals
  text: >-
    Add up the sales in the sheet per region. Save the result as $dir/totals.csv, with the columns Region and Total,
    and mail that file as an attachment to finance@example.com.
  sample:
    input: {sheet: $dir/week-1.csv}
    files:
      week-1.csv: |
        Date,Region,Amount
        2026-03-02,North,100
        2026-03-03,South,40
        2026-03-04,North,25
  runs:
    - input: {sheet: $dir/week-2.csv}
      files:
        week-2.csv: |
          Date,Region,Amount
          2026-03-09,East,70
          2026-03-09,North,15.5
          2026-03-10,East,230
          2026-03-11,West,9
          2026-03-12,North,60
      expect:
        sheets: {totals.csv: [{Region: East, Total: 300}, {Region: North, Total: 75.5}, {Region: West, Total: 9}]}
        mail: [{to: finance@example.com, attached: [totals.csv]}]
  right: |
    async def main(trigger):
        totals = {}
        for row in await read_sheet(trigger["sheet"]):
            totals[row["Region"]] = totals.get(row["Region"], 0) + row["Amount"]
        path = await write_sheet("$dir/totals.csv", [{"Region": k, "Total": v} for k, v in totals.items()])
        await send_mail("finance@example.com", "Totals", "Attached.", [path])
  wrong: [', [path]', '']

- name: delivery
  text: >-
    A delivery note lists products and how many of each arrived. Add those to what the shop currently has in
    stock. When that's finished, tell us on Slack how many units came in altogether.
  sample:
    input: {note: $dir/note-17.csv}
    files:
      note-17.csv: |
        Product,Delivered
        Desk Lamp,5
        Blue Kettle,2
  runs:
    - input: {note: $dir/note-18.csv}
      files:
        note-18.csv: |
          Product,Delivered
          Oak Bookend,12
          Linen Apron,25
      expect:
        shop: {Oak Bookend: {stock: 20}, Linen Apron: {stock: 46}}
        slack: [{has: [37]}]
  right: |
    async def main(trigger):
        rows = await read_sheet(trigger["note"])
        for row in rows:
            now = await check_stock(product=row["Product"])
            await set_stock(product=row["Product"], stock=now["stock"] + row["Delivered"])
        await send_slack(f"{sum(row['Delivered'] for row in rows)} units came in.")
  wrong: ['now["stock"] + ', '']
