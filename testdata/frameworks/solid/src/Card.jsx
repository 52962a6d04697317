export function Card(props) {
  return (
    <section x-mark="card" class="card">
      {/* grows */}
      <header x-mark="card-head">
        <h2 x-mark="card-title">{props.title}</h2>
        {props.action}
      </header>
      <div x-mark="card-body">{props.children}</div>
    </section>
  );
}
