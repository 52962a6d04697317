import {
  Autocomplete,
  Button,
  Checkbox,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  FormControlLabel,
  MenuItem,
  TextField,
} from "@mui/material";
import { DateField, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function App() {
  const [open, setOpen] = useState(false);
  const [trip, setTrip] = useState({ name: "", plan: "Free", city: null, day: null, rush: false, code: "" });
  const [saved, setSaved] = useState("");
  const set = (change) => setTrip((old) => ({ ...old, ...change }));
  const save = () => {
    setSaved([trip.name, trip.plan, trip.city, trip.day?.format("YYYY-MM-DD"), trip.rush, trip.code].join("/"));
    setOpen(false);
  };
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <Button onClick={() => setOpen(true)}>Plan trip</Button>
      {/* biome-ignore lint/a11y: a div with only a React handler is the case under test */}
      <div onClick={() => setSaved("div")}>React handler</div>
      <p>Saved: {saved}</p>
      <Dialog open={open}>
        <DialogTitle>Trip</DialogTitle>
        <DialogContent sx={{ display: "grid", gap: 2, width: 400 }}>
          <TextField label="Name" value={trip.name} onChange={(event) => set({ name: event.target.value })} />
          <TextField
            label="Code"
            value={trip.code}
            onChange={(event) => /^\d*$/.test(event.target.value) && set({ code: event.target.value })}
          />
          <TextField select label="Plan" value={trip.plan} onChange={(event) => set({ plan: event.target.value })}>
            <MenuItem value="Free">Free</MenuItem>
            <MenuItem value="Team">Team</MenuItem>
          </TextField>
          <Autocomplete
            options={["Lisbon", "Oslo", "Osaka"]}
            value={trip.city}
            onChange={(_, city) => set({ city })}
            renderInput={(input) => <TextField {...input} label="City" />}
          />
          <DateField label="Day" value={trip.day} onChange={(day) => set({ day })} />
          <FormControlLabel
            label="Rush"
            control={<Checkbox checked={trip.rush} onChange={(_, rush) => set({ rush })} />}
          />
        </DialogContent>
        <DialogActions>
          <Button onClick={save}>Save</Button>
        </DialogActions>
      </Dialog>
    </LocalizationProvider>
  );
}

createRoot(document.getElementById("app")).render(<App />);
