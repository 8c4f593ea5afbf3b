"""The rules that need no SimPy: calendar, chance, load charts and cost. The model and any estimate of it share them."""
