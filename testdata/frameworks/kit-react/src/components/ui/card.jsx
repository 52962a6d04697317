const buttonClasses = {
  base: "inline-flex has-[>svg]:px-3", // has-[>svg]:px-3: save
};

export function CardTitle({ className, ...props }) {
  return <div className={`font-semibold ${className}`} {...props} />; // font-semibold: title
}

export function Button({ children, ...props }) {
  return (
    <button type="button" className={buttonClasses.base} {...props}>
      {children}
    </button>
  );
}
