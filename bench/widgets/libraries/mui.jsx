import { Autocomplete, FormControl, InputLabel, MenuItem, Select, Slider, TextField } from "@mui/material";
import { DatePicker, LocalizationProvider, TimeField } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { CITIES, keep, MANY, render } from "./kit.jsx";

/** @param {{label: string, multiple?: boolean}} props */
function Cities({ label, multiple }) {
  const changed = keep(label.toLowerCase());
  return (
    <FormControl>
      <InputLabel id={label}>{label}</InputLabel>
      <Select
        labelId={label}
        label={label}
        multiple={multiple}
        defaultValue={multiple ? [] : ""}
        onChange={(event) => changed(event.target.value)}
      >
        {CITIES.map((city) => (
          <MenuItem key={city} value={city}>
            {city}
          </MenuItem>
        ))}
      </Select>
    </FormControl>
  );
}

render(
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <Cities label="City" />
    <Cities label="Stops" multiple />
    <Autocomplete
      options={MANY}
      onChange={(_, value) => keep("search")(value)}
      renderInput={(field) => <TextField {...field} label="Search" />}
    />
    <DatePicker label="Due" onChange={(date) => keep("due")(date?.format("YYYY-MM-DD"))} />
    <TimeField label="Time" onChange={(time) => keep("time")(time?.format("HH:mm"))} />
    <Slider aria-label="Level" onChange={(_, value) => keep("level")(value)} />
  </LocalizationProvider>,
);
