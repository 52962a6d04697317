import { DndContext, PointerSensor, useDraggable, useDroppable, useSensor, useSensors } from "@dnd-kit/core";
import { keep, render } from "./kit.jsx";

function Card() {
  const { attributes, listeners, setNodeRef, transform } = useDraggable({ id: "card" });
  const translate = transform ? `${transform.x}px ${transform.y}px` : undefined;
  return (
    <div
      ref={setNodeRef}
      {...attributes}
      {...listeners}
      style={{ translate, padding: 16, touchAction: "none", border: "1px solid" }}
    >
      Card
    </div>
  );
}

function Column() {
  const { setNodeRef } = useDroppable({ id: "done" });
  return (
    <div ref={setNodeRef} style={{ padding: 40, background: "silver" }}>
      Done
    </div>
  );
}

function Board() {
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { delay: 250, tolerance: 5 } }));
  return (
    <DndContext sensors={sensors} onDragEnd={({ over }) => keep("column")(over?.id)}>
      <Card />
      <Column />
    </DndContext>
  );
}

render(<Board />);
