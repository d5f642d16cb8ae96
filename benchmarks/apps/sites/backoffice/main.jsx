import { Alert, AppBar, Button, Container, CssBaseline, Snackbar, Stack, Tab, Tabs, TextField, Toolbar, Typography } from "@mui/material";
import { LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { useContext, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { Api, useForm } from "./api.js";
import { Customers } from "./customers.jsx";
import { Invoices } from "./invoices.jsx";
import { Settings } from "./settings.jsx";

const PAGES = { "/": ["Customers", Customers], "/invoices": ["Invoices", Invoices], "/settings": ["Settings", Settings] };

function SignIn({ onDone }) {
  const { call } = useContext(Api);
  const { values, bind } = useForm({ username: "", password: "" });
  const submit = async (event) => {
    event.preventDefault();
    if (await call("POST", "login", values)) onDone();
  };
  return (
    <Stack component="form" onSubmit={submit} spacing={2} sx={{ width: 320, mx: "auto", mt: 10 }}>
      <Typography variant="h5" component="h1">Back office</Typography>
      <TextField label="Username" {...bind("username")} />
      <TextField label="Password" type="password" {...bind("password")} />
      <Button type="submit" variant="contained">Sign in</Button>
    </Stack>
  );
}

function Office() {
  const [path, setPath] = useState(location.pathname in PAGES ? location.pathname : "/");
  useEffect(() => {
    window.onpopstate = () => setPath(location.pathname);
  }, []);
  const go = (_, next) => {
    history.pushState(null, "", next);
    setPath(next);
  };
  const Page = PAGES[path][1];
  return (
    <>
      <AppBar position="static">
        <Toolbar variant="dense">
          <Typography variant="h6" component="div" sx={{ mr: 4 }}>Back office</Typography>
          <Tabs value={path} onChange={go} textColor="inherit">
            {Object.entries(PAGES).map(([value, [label]]) => <Tab key={value} value={value} label={label} />)}
          </Tabs>
        </Toolbar>
      </AppBar>
      <Container component="main" sx={{ py: 2 }}><Page /></Container>
    </>
  );
}

function Root() {
  const [signedIn, setSignedIn] = useState(null);
  const [notice, setNotice] = useState(null);
  const [writes, setWrites] = useState(0);
  async function call(method, path, body, done) {
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(`/api/${path}`, { method, headers, body: body && JSON.stringify(body) });
      const answer = await response.json();
      if (response.status === 401) setSignedIn(false);
      else if (!response.ok) setNotice({ severity: "error", text: answer.error });
      else if (done) {
        setNotice({ severity: "success", text: done });
        setWrites((count) => count + 1);
      }
      return response.ok ? answer : null;
    } catch {
      setNotice({ severity: "error", text: "The server did not answer." });
      return null;
    }
  }
  useEffect(() => {
    call("GET", "me").then((answer) => setSignedIn(Boolean(answer)));
  }, []);
  return (
    <Api.Provider value={{ call, writes }}>
      <CssBaseline />
      <LocalizationProvider dateAdapter={AdapterDayjs}>
        {signedIn && <Office />}
        {signedIn === false && <SignIn onDone={() => setSignedIn(true)} />}
      </LocalizationProvider>
      {notice && (
        <Snackbar open autoHideDuration={4000} onClose={() => setNotice(null)}>
          <Alert severity={notice.severity}>{notice.text}</Alert>
        </Snackbar>
      )}
    </Api.Provider>
  );
}

createRoot(document.getElementById("root")).render(<Root />);
