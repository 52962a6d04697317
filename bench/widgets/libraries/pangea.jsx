import { DragDropContext, Draggable, Droppable } from "@hello-pangea/dnd";
import { useState } from "react";
import { CITIES, render, state } from "./kit.jsx";

/** @param {{city: string, index: number}} props */
function Card({ city, index }) {
  return (
    <Draggable draggableId={city} index={index}>
      {(card) => (
        <div ref={card.innerRef} {...card.draggableProps} {...card.dragHandleProps}>
          <div style={{ padding: 12, border: "1px solid" }}>{city}</div>
        </div>
      )}
    </Draggable>
  );
}

function Board() {
  const [cities, setCities] = useState(CITIES);
  state.order = cities.slice(0, 3);

  /** @param {import("@hello-pangea/dnd").DropResult} result */
  function dropped({ source, destination }) {
    if (!destination) return;
    setCities(cities.toSpliced(source.index, 1).toSpliced(destination.index, 0, cities[source.index]));
  }

  return (
    <DragDropContext onDragEnd={dropped}>
      <Droppable droppableId="cities">
        {(list) => (
          <div ref={list.innerRef} {...list.droppableProps}>
            {cities.map((city, index) => (
              <Card key={city} city={city} index={index} />
            ))}
            {list.placeholder}
          </div>
        )}
      </Droppable>
    </DragDropContext>
  );
}

render(<Board />);
