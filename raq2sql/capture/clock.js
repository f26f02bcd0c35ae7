// Sets an archived page's clock back to its own time, from which it runs on.
(time) => {
  const { apply, construct } = Reflect, Real = Date, realNow = Date.now, shift = time - realNow();
  const now = Real.now = () => realNow() + shift;
  Real.prototype.constructor = window.Date = new Proxy(Real, {
    construct: (_, values, target) => construct(Real, values.length ? values : [now()], target),
    apply: () => apply(Real.prototype.toString, new Real(now()), []),
  });
}
