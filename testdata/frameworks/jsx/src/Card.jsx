export function Card({ title, action, children }) {
  return (
    <section x-mark="card" className="card">
      {/* grows */}
      <header x-mark="card-head">
        <h2 x-mark="card-title">{title}</h2>
        {action}
      </header>
      <div x-mark="card-body">{children}</div>
    </section>
  );
}

export const Badge = ({ as: Tag = "span", ...rest }) => <Tag x-mark="badge" {...rest} />;
