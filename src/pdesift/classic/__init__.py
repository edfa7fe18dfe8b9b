"""The papers' methods: robust PCA, pointwise derivatives, STRidge, LrSTR and the others."""
