import { Autocomplete, Button, Checkbox, Chip, Stack, Table, TableBody, TableCell, TableHead, TableRow, TextField, Typography } from "@mui/material";
import { useContext, useState } from "react";
import { Api, useForm, useRows } from "./api.js";
import { FormDialog } from "./dialog.jsx";

function InvoiceDialog({ onClose }) {
  const { call } = useContext(Api);
  const { values, set, bind } = useForm({ name: "", customer: null, amount: "", paid: 0 });
  const [typed, setTyped] = useState("");
  const found = useRows(`customers?${new URLSearchParams({ q: typed, size: 5 })}`).rows.map((row) => row.name);
  const save = () => call("POST", "invoices", { ...values, amount: Number(values.amount) }, "Invoice created");
  return (
    <FormDialog title="New invoice" action="Create" onSubmit={save} onClose={onClose}>
      <TextField label="Number" {...bind("name")} />
      <Autocomplete options={found} filterOptions={(all) => all} value={values.customer} onInputChange={(_, text) => setTyped(text)} onChange={(_, name) => set("customer", name)} renderInput={(props) => <TextField {...props} label="Customer" />} />
      <TextField label="Amount" {...bind("amount")} />
    </FormDialog>
  );
}

export function Invoices() {
  const { call } = useContext(Api);
  const { rows } = useRows("invoices");
  const [ids, setIds] = useState([]);
  const [adding, setAdding] = useState(false);
  const tick = (id) => setIds(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);
  const pay = async () => (await call("POST", "invoices/pay", { ids }, "Payment recorded")) && setIds([]);
  return (
    <>
      <Stack direction="row" spacing={2}>
        <Typography variant="h5" component="h1" sx={{ flexGrow: 1 }}>Invoices</Typography>
        <Button disabled={!ids.length} onClick={pay}>Mark paid</Button>
        <Button variant="contained" onClick={() => setAdding(true)}>New invoice</Button>
      </Stack>
      <Table size="small">
        <TableHead>
          <TableRow>{["", "Number", "Customer", "Amount", "Status"].map((name) => <TableCell key={name}>{name}</TableCell>)}</TableRow>
        </TableHead>
        <TableBody>
          {rows.map((row) => (
            <TableRow key={row.id} selected={ids.includes(row.id)}>
              <TableCell padding="checkbox"><Checkbox checked={ids.includes(row.id)} onChange={() => tick(row.id)} /></TableCell>
              <TableCell>{row.name}</TableCell>
              <TableCell>{row.customer}</TableCell>
              <TableCell>{row.amount.toLocaleString("en-US", { style: "currency", currency: "USD" })}</TableCell>
              <TableCell><Chip size="small" label={row.paid ? "Paid" : "Open"} /></TableCell>
            </TableRow>
          ))}
        </TableBody>
      </Table>
      {adding && <InvoiceDialog onClose={() => setAdding(false)} />}
    </>
  );
}
