import { Button, FormControl, FormControlLabel, FormLabel, Radio, RadioGroup, Stack, TextField, Typography } from "@mui/material";
import { useContext } from "react";
import { Api, useForm, useRows } from "./api.js";

function SettingsForm({ settings }) {
  const { call } = useContext(Api);
  const { values, bind } = useForm(settings);
  const save = (event) => {
    event.preventDefault();
    call("PATCH", "settings/1", values, "Settings saved");
  };
  return (
    <Stack component="form" onSubmit={save} spacing={2} sx={{ width: 480 }}>
      <Typography variant="h5" component="h1">Settings</Typography>
      <TextField label="Company name" {...bind("name")} />
      <TextField label="Invoice footer" multiline minRows={2} {...bind("footer")} />
      <FormControl>
        <FormLabel id="terms">Payment terms</FormLabel>
        <RadioGroup aria-labelledby="terms" {...bind("terms")}>
          {["7 days", "14 days", "30 days", "60 days"].map((terms) => <FormControlLabel key={terms} value={terms} label={terms} control={<Radio />} />)}
        </RadioGroup>
      </FormControl>
      <Stack direction="row" spacing={2}>
        <Button type="submit" variant="contained">Save changes</Button>
        <Button onClick={() => call("PATCH", "settings/1", { footer: "", terms: "60 days" }, "Defaults restored")}>Restore defaults</Button>
      </Stack>
    </Stack>
  );
}

export function Settings() {
  const [settings] = useRows("settings").rows;
  return settings ? <SettingsForm key={JSON.stringify(settings)} settings={settings} /> : null;
}
