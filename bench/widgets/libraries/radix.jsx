import * as Select from "@radix-ui/react-select";
import * as Slider from "@radix-ui/react-slider";
import { CITIES, keep, render } from "./kit.jsx";

render(
  <>
    <Select.Root onValueChange={keep("city")}>
      <Select.Trigger aria-label="City">
        <Select.Value placeholder="Choose" />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content style={{ background: "white", border: "1px solid" }}>
          <Select.Viewport>
            {CITIES.map((city) => (
              <Select.Item key={city} value={city}>
                <Select.ItemText>{city}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
    <Slider.Root
      max={5000}
      onValueChange={([value]) => keep("price")(value)}
      style={{ position: "relative", display: "flex", height: 20 }}
    >
      <Slider.Track style={{ flexGrow: 1, background: "silver" }} />
      <Slider.Thumb aria-label="Price" style={{ display: "block", width: 20, height: 20, background: "navy" }} />
    </Slider.Root>
  </>,
);
