import { Autocomplete, Button, IconButton, Menu, MenuItem, Stack, SvgIcon, Switch, Table, TableBody, TableCell, TableHead, TablePagination, TableRow, TextField, Typography } from "@mui/material";
import { DesktopDatePicker } from "@mui/x-date-pickers";
import dayjs from "dayjs";
import { useContext, useState } from "react";
import { Api, useForm, useRows } from "./api.js";
import { FormDialog } from "./dialog.jsx";

const COUNTRIES = ["Austria", "Finland", "France", "Germany", "Guinea", "Guinea-Bissau", "Iceland", "Ireland", "Niger", "Nigeria", "Portugal", "Spain"];
const BLANK = { name: "", email: "", plan: "Basic", country: null, renewal: null, active: 1 };

function CustomerDialog({ customer, onClose }) {
  const { call } = useContext(Api);
  const { values, set, bind } = useForm(customer);
  const save = () =>
    customer.id ? call("PATCH", `customers/${customer.id}`, values, "Customer saved") : call("POST", "customers", values, "Customer added");
  return (
    <FormDialog title={customer.id ? `Edit ${customer.name}` : "New customer"} onSubmit={save} onClose={onClose}>
      <TextField label="Name" {...bind("name")} />
      <TextField label="Email" {...bind("email")} />
      <TextField label="Plan" select {...bind("plan")}>
        {["Basic", "Team", "Business", "Business Plus"].map((plan) => <MenuItem key={plan} value={plan}>{plan}</MenuItem>)}
      </TextField>
      <Autocomplete options={COUNTRIES} value={values.country} onChange={(_, country) => set("country", country)} renderInput={(props) => <TextField {...props} label="Country" />} />
      <DesktopDatePicker label="Renewal" defaultValue={customer.renewal && dayjs(customer.renewal)} onChange={(day) => set("renewal", day?.isValid() ? day.format("YYYY-MM-DD") : null)} />
    </FormDialog>
  );
}

export function Customers() {
  const { call } = useContext(Api);
  const [view, setView] = useState({ q: "", page: 0, size: 10 });
  const { rows, total } = useRows(`customers?${new URLSearchParams(view)}`);
  const [menu, setMenu] = useState(null);
  const [editing, setEditing] = useState(null);
  const [deleting, setDeleting] = useState(null);
  const pick = (open) => () => {
    open(menu.row);
    setMenu(null);
  };
  const toggle = (row) => call("PATCH", `customers/${row.id}`, { active: 1 - row.active }, row.active ? "Customer paused" : "Customer resumed");
  return (
    <>
      <Stack direction="row" spacing={2}>
        <Typography variant="h5" component="h1" sx={{ flexGrow: 1 }}>Customers</Typography>
        <TextField label="Search" size="small" value={view.q} onChange={(event) => setView({ ...view, q: event.target.value, page: 0 })} />
        <Button variant="contained" onClick={() => setEditing(BLANK)}>New customer</Button>
      </Stack>
      <Table size="small">
        <TableHead>
          <TableRow>{["Name", "Email", "Plan", "Country", "Renewal", "Active", ""].map((name) => <TableCell key={name}>{name}</TableCell>)}</TableRow>
        </TableHead>
        <TableBody>
          {rows.map((row) => (
            <TableRow key={row.id} hover>
              {["name", "email", "plan", "country", "renewal"].map((column) => <TableCell key={column}>{row[column]}</TableCell>)}
              <TableCell><Switch size="small" checked={Boolean(row.active)} onChange={() => toggle(row)} /></TableCell>
              <TableCell>
                <IconButton size="small" aria-label="More actions" onClick={(event) => setMenu({ row, anchor: event.currentTarget })}>
                  <SvgIcon>{[6, 12, 18].map((y) => <circle key={y} cx="12" cy={y} r="2" />)}</SvgIcon>
                </IconButton>
              </TableCell>
            </TableRow>
          ))}
        </TableBody>
      </Table>
      <TablePagination component="div" count={total} page={view.page} rowsPerPage={view.size} onPageChange={(_, page) => setView({ ...view, page })} onRowsPerPageChange={(event) => setView({ ...view, size: event.target.value, page: 0 })} />
      <Menu open={Boolean(menu)} anchorEl={menu?.anchor} onClose={() => setMenu(null)}>
        <MenuItem onClick={pick(setEditing)}>Edit</MenuItem>
        <MenuItem onClick={pick(setDeleting)}>Delete</MenuItem>
      </Menu>
      {editing && <CustomerDialog customer={editing} onClose={() => setEditing(null)} />}
      {deleting && (
        <FormDialog title={`Delete ${deleting.name}?`} action="Delete" onSubmit={() => call("DELETE", `customers/${deleting.id}`, undefined, "Customer deleted")} onClose={() => setDeleting(null)}>
          <Typography>This cannot be undone.</Typography>
        </FormDialog>
      )}
    </>
  );
}
