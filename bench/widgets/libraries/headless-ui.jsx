import { Listbox, ListboxButton, ListboxOption, ListboxOptions } from "@headlessui/react";
import { CITIES, keep, render } from "./kit.jsx";

/** @param {{label: string, multiple?: boolean}} props */
function Cities({ label, multiple }) {
  return (
    <Listbox multiple={multiple} defaultValue={multiple ? [] : "Oslo"} onChange={keep(label.toLowerCase())}>
      <ListboxButton aria-label={label}>{({ value }) => (multiple ? `${value.length} chosen` : value)}</ListboxButton>
      <ListboxOptions anchor="bottom" style={{ background: "white", border: "1px solid" }}>
        {CITIES.map((city) => (
          <ListboxOption key={city} value={city}>
            {city}
          </ListboxOption>
        ))}
      </ListboxOptions>
    </Listbox>
  );
}

render(
  <>
    <Cities label="City" />
    <Cities label="Stops" multiple />
  </>,
);
